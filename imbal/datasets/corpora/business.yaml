# The suite `business`. Each table has its file in the data folder, its place on GitHub, and a data set's keys.

amazon-access:
  summary: Access requests of employees; all columns are codes
  file: amazon-access.csv
  commit: pyduan/amazonaccess/f8addfefcee80f0ca15e416954af3926f3007d16
  path: data/train.csv
  sha256: c50b119438fb8c8e84b2ddb9c0a28c76cb01afa3dc78b920cfea36eb506843a7
  keys:
    target: ACTION
    positive: "0"
    categorical: [RESOURCE, MGR_ID, ROLE_ROLLUP_1, ROLE_ROLLUP_2, ROLE_DEPTNAME, ROLE_TITLE, ROLE_FAMILY_DESC, ROLE_FAMILY, ROLE_CODE]

kick:
  summary: Used cars bought at auction; many categories and a date
  file: kick.csv.zip
  commit: Ram-Sitha/Classification_Project_AICTE/f63645265d3d196944a5507a0d7240151ab8443d
  path: training.csv.zip
  sha256: 97361839e28cb2d9f618769b39390be0a1894bbbf6686cb27c642bc67b7844e1
  keys:
    target: IsBadBuy
    positive: "1"
    drop: RefId
    categorical: [WheelTypeID, BYRNO, VNZIP1]

adult:
  summary: Incomes in the US census of 1994
  file: adult.csv
  commit: jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f
  path: adult-train.csv
  sha256: 5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d
  keys:
    target: "15"
    positive: ">50K"

bank-additional:
  summary: A bank's marketing calls, in time order
  file: bank-additional.zip
  member: bank-additional/bank-additional-full.csv
  commit: jamjewel/Customer-Subscription/de9b5b6384b599c5b00de2116b08be2bc740188c
  path: bank-additional.zip
  sha256: e689f38cc6bd689f64f031e7a1fbe0849aabb7ad57544fc75068e30129bbd514
  keys:
    target: "y"
    positive: "yes"
    drop: duration

credit-default:
  summary: Defaults of credit card clients
  file: credit-default.csv
  commit: as2811-project/Credit-Risk-Analysis-LightGBM/4a2e7d88bcf59fc19c4bf8b595bc8c5bdb083769
  path: data/UCI_Credit_Card.csv
  sha256: a0f0ab49d6326671d6cd83be5c88dcf18007025fe9a53ecd699119c871176ca1
  keys:
    target: default.payment.next.month
    positive: "1"
    drop: ID
    categorical: [SEX, EDUCATION, MARRIAGE]

hmeq:
  summary: Home equity loans; gaps that tell
  file: hmeq.csv
  commit: sassoftware/python-sasctl/5e00f430ae34d8d07ddc22fe751d42cef7607335
  path: examples/data/hmeq.csv
  sha256: 887ec7a0a4462fd6b40362099bb7a5cdf86da4c9b008083e820ac0d098c9fade
  keys:
    target: BAD
    positive: "1"

hr-job-change:
  summary: Data scientists who look for another job
  file: hr-job-change.csv
  commit: ranjithgithub27/Job_change_prediction/6b89b1b95ab3f11d2d54aab7ad9ebf0b4fdd4669
  path: aug_train.csv
  sha256: cc5c7afab5f040f7f0783c14af889b9a617dbc0bad30b2933cc45aef82aee8aa
  keys:
    target: target
    positive: "1"
    drop: enrollee_id

no-show:
  summary: Missed medical appointments, grouped by patient; two dates
  file: no-show.csv.zip
  commit: seetdev/dand-p2/caecffc7269609c9d23c06c52bdd233091ec7814
  path: noshowappointments-kagglev2-may-2016.zip
  sha256: 58dbdf2ea369e9d48de49d8a77ac98f4e482cc083b7cec80cacbb6fc9570da9f
  keys:
    target: No-show
    positive: "Yes"
    drop: AppointmentID
    group: PatientId

online-shoppers:
  summary: Visits to a web shop that end in a purchase
  file: online-shoppers.csv
  commit: isobeldaley/dsc-mod-5-project-ds-ft-071519/0d926ebc40aedc001c03d9e216462b9a02617e14
  path: online_shoppers_intention.csv
  sha256: 44b29f6ac84d6491bcf8d78e3cd544c10df910fe518293454174876f25956c4f
  keys:
    target: Revenue
    positive: "True"
    categorical: [OperatingSystems, Browser, Region, TrafficType]

polish-5year:
  summary: Bankruptcies of Polish companies; gaps that tell, and long tails
  file: polish-5year.arff
  commit: Jkm07/Polish_companies_bankruptcy/61c0a3f7efed0140b5251991c432c54827d401c7
  path: data/5year.arff
  sha256: 150da41e1f298dbc76e83596f40556a0adf2b0381abb6f38bf4e44c033376125
  keys:
    target: bankruptcy
    positive: "1"

give-me-credit:
  summary: Borrowers who fall into arrears
  file: give-me-credit.csv.zip
  commit: SureshThyagara1/CYO---Kaggle-Give-Me-Some-Credit/a83342095669125411d252e2c07cc10cb44e75c9
  path: Data/cs-training.csv.zip
  sha256: d43d3afeab51f290d5f772ed4fb42944657deb057bbd2f4f5ccdb1fbfec69990
  keys:
    target: SeriousDlqin2yrs
    positive: "1"

clothing-reviews:
  summary: Reviews of clothes; two texts beside other columns
  file: clothing-reviews.csv.zip
  commit: irmakozveren01/Womens-clothing-text-analysis/18e084eca89ca3f0fe66ee29933876c2e8b909af
  path: Womens Clothing E-Commerce Reviews.csv.zip
  sha256: a4f0ce0ea78c9ffbda816f6cab9b2b193c2854db0d84a4f0d4126b245359d5d0
  keys:
    target: Recommended IND
    positive: "0"
    drop: Rating
    categorical: Clothing ID
    words: [Title, Review Text]

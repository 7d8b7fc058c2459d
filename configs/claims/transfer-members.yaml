claims:
  - says: A-TTB's accuracy is above 90% with 6 to 19 members.
    metric: accuracy
    method: [A-TTB (size=6), A-TTB (size=7), A-TTB (size=8), A-TTB (size=9), A-TTB (size=10), A-TTB (size=11),
             A-TTB (size=12), A-TTB (size=13), A-TTB (size=14), A-TTB (size=15), A-TTB (size=16), A-TTB (size=17),
             A-TTB (size=18), A-TTB (size=19)]
    above: 0.90
    differs: published on other newsgroups
    verdict: not comparable

  - says: A-TTB's accuracy dips at 12 members.
    metric: accuracy
    method: [A-TTB (size=11), A-TTB (size=13)]
    beats: A-TTB (size=12)
    verdict: inconclusive

  # Times differ from machine to machine, so this verdict is not on record
  - says: Time grows with the members, from 1 to 20.
    metric: fit_seconds
    method: A-TTB (size=1)
    beats: A-TTB (size=20)

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  test1: 523bb7cb437a599f

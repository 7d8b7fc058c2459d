paper: Shang and Zuo, matching clustering by the mean of clear rational numbers
overview: {order: 3, name: Matching clustering, data: "on the paper's data, whose labels were made from the very votes that it clusters"}
remarks:
  - The labels were made from these same votes, so this measures vote aggregation, not spam detection.
  - The paper ran kNN on the hosts' features. We added kNN on the votes after seeing the results.

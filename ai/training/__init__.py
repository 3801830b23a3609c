"""Training: the contract that learners follow, their weights files and the loop that runs them."""

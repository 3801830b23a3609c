"""Long work that outlives its page: arena runs, training and reviews."""

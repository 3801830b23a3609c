"""Long work that outlives its page: arena runs, ladders, training and reviews."""

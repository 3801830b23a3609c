"""What the kernels of every game's `batch` module share."""

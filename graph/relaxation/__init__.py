"""Section 5 of Jiang et al. (2011): links between tweets, and relaxation labelling over them. No Django."""

"""Choose the terms: a beam search over subsets, and the score that ranks them."""

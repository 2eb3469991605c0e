"""Who was studied: the chain from papers to trials to their criteria, and what can be read from those."""

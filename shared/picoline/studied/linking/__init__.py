"""From a library's papers to their trials, and from each trial to its criteria."""

LINK_PAPERS = "link_papers"
FETCH_TRIAL = "fetch_trial"

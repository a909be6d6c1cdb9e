"""What the pages do, for a notebook or a program: cluster a table, choose k, and play a run."""

from cmeans.notebook.choosing import ChoiceOfK, choose_k
from cmeans.notebook.clustering import Clustering, cluster
from cmeans.notebook.language import translate
from cmeans.notebook.showing import Playback, show

__all__ = ["ChoiceOfK", "Clustering", "Playback", "choose_k", "cluster", "show", "translate"]

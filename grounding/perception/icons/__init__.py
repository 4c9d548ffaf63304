"""Icons from pixels: where they might be, what they show, and how well they answer a phrase."""

from grounding.perception.icons.proposals import propose
from grounding.perception.icons.reading import Icon, icon_scores, read_icons

__all__ = ["Icon", "icon_scores", "propose", "read_icons"]

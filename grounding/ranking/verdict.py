from grounding.ranking.decision import as_match

__all__ = ["as_match"]

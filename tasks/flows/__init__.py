"""Flows: folders that hold a hand-editable flow.yaml and the screens that it was recorded on."""

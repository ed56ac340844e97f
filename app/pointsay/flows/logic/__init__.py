"""Conditions, and the order in which a flow's steps are carried out."""

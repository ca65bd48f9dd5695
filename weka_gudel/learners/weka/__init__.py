"""Weka, through JPype. No Java object leaves this folder."""

"""The only importer of weka and jpype. No Java object leaves this folder."""

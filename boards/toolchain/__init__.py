"""Synthesis and layout with YoWASP's tools, and the cache of their results."""

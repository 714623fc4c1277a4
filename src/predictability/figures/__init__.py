"""Figures. Each draws tables or results that it is given, and computes no statistic of its own."""

"""Mazes in which a walk enters each cell once at most."""

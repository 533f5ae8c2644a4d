# SPDX-License-Identifier: LGPL-2.1-or-later
"""Fits the shrink rules in shrink_weights.glsl. See docs/contributing/fitting.md."""

# SPDX-License-Identifier: LGPL-2.1-or-later
"""Renders pairs of clean and noisy scenes."""

# SPDX-License-Identifier: LGPL-2.1-or-later
"""Trains the networks of the filter. See docs/contributing/training.md."""

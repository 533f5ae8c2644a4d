# SPDX-License-Identifier: LGPL-2.1-or-later
"""Trains the polish network. See docs/contributing/training.md."""

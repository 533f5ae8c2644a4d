# SPDX-License-Identifier: LGPL-2.1-or-later
"""Trains the steering network together with the shrink rule that it steers."""

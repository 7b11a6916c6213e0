"""Numerical projection: from a starting point to a nearby one at which some residuals vanish."""

import numpy as np

SOLVED = 1e-11
STEP = 1e-6
# Gauss–Newton, with several dampings and lengths of step at once.
TRIES = [(0, 1), (0, 0.5), (0, 0.2), (1e-6, 1), (1e-4, 1), (1e-2, 1), (0.3, 1), (5, 1)]
# A double root needs a step of 2, and a triple root of 3. Taken early, they would send F² = 0 straight to F = 0.
LATE_TRIES = [*TRIES, (0, 2), (0, 3)]


def project(residuals, x):
    """A root near x, or None. `residuals` takes points as rows, and gives a row for each."""
    r, slow = residuals(x[None])[0], 0
    for turn in range(50):
        if not np.isfinite(r).all() or np.abs(r).max(initial=0) < 1e-15 or slow == 4 or not x.size:
            break
        points = x + steps(residuals, x, r, TRIES if turn < 7 else LATE_TRIES)
        results = residuals(points)
        sizes = np.nan_to_num(np.linalg.norm(results, axis=1), nan=np.inf)
        best = np.argmax(sizes <= 1.05 * sizes.min())
        if not sizes[best] < np.linalg.norm(r):
            break
        slow += sizes[best] > 0.8 * np.linalg.norm(r)
        x, r = points[best], results[best]
    if not np.abs(r).max(initial=0) < SOLVED or np.abs(x).max(initial=0) > 30:
        return None
    # A multiple root is reached only roughly, and is usually at a whole number.
    for nearness in (1e-4, 1e-7, 1e-12):
        rounded = np.where(np.abs(x - np.round(x)) < nearness, np.round(x), x)
        if np.abs(residuals(rounded[None])).max(initial=0) < SOLVED:
            x = rounded
            break
    # What only tends to 0 would pass for a number that can be divided by.
    return None if np.any((x != 0) & (np.abs(x) < 1e-5)) else x


def steps(residuals, x, r, tries):
    shifts = STEP * np.eye(len(x))
    ahead, behind = np.split(residuals(np.vstack([x + shifts, x - shifts])), 2)
    slopes = np.nan_to_num((ahead - behind).T / (2 * STEP), nan=0, posinf=0, neginf=0)
    moving = np.abs(slopes).max(axis=1) > 0
    U, spectrum, Vt = np.linalg.svd(slopes[moving], full_matrices=False)
    kept = spectrum > max(1e-8 * spectrum.max(initial=0), 1e-9)
    spectrum, along = spectrum[kept], (r[moving] @ U)[kept]
    return np.array([-length * (along * spectrum / (spectrum**2 + damping)) @ Vt[kept] for damping, length in tries])

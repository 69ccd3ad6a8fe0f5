"""Counts the packings of the twelve pentominoes in a ROWS x COLS board with xcover, and prints the time.

With a third argument `first`, it stops at the first tiling, in which the pentominoes may repeat.
"""

import sys
import time

import xcover

Shape = frozenset[tuple[int, int]]


def normalize(cells: list[tuple[int, int]]) -> Shape:
    top, left = min(row for row, _ in cells), min(col for _, col in cells)
    return frozenset((row - top, col - left) for row, col in cells)


def list_orientations(shape: Shape) -> frozenset[Shape]:
    signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    images = [[(row * down, col * right) for row, col in shape] for down, right in signs]
    return frozenset(map(normalize, images + [[(col, row) for row, col in image] for image in images]))


def list_pentominoes() -> set[frozenset[Shape]]:
    shapes = {normalize([(0, 0)])}
    for _ in range(4):
        shapes = {
            normalize([*shape, (row + down, col + right)])
            for shape in shapes
            for row, col in shape
            for down, right in [(0, 1), (1, 0), (0, -1), (-1, 0)]
            if (row + down, col + right) not in shape
        }
    return set(map(list_orientations, shapes))


def count_packings(row_count: int, col_count: int, is_first: bool = False) -> int:
    options = [
        [f"piece {piece}", *(f"{top + row},{left + col}" for row, col in shape)]
        for piece, orientations in enumerate(list_pentominoes())
        for shape in orientations
        for top in range(row_count - max(row for row, _ in shape))
        for left in range(col_count - max(col for _, col in shape))
    ]
    if is_first:
        return len(next(xcover.covers([option[1:] for option in options])))
    return sum(1 for _ in xcover.covers(options))


def main() -> None:
    # The first call compiles xcover, which is not timed.
    count_packings(3, 20)
    start_time = time.perf_counter()
    count = count_packings(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] == ["first"])
    print(count, f"seconds={time.perf_counter() - start_time}")


if __name__ == "__main__":
    main()

"""The wording of what a comparison allowed."""

from rparity.diff.model import Note

NOTES = {
    Note.ROUNDED: "at the digits shown",
    Note.FIT_PRECISION: "within the precision of the fit",
    Note.SIGN: "up to sign",
    Note.RENAMING: "up to renaming of the labels",
    Note.NAN_FOR_NA: "NaN stands for NA",
    Note.NONE_FOR_NA: "None stands for NA",
    Note.FRAME: "a data frame on one side only",
    Note.LIST: "a list on one side only",
    Note.MATRIX: "a matrix on one side only",
    Note.LEVELS: "levels on one side only",
    Note.NAMES: "names on one side only",
    Note.FROM_ONE: "R's names count from 1",
    Note.SPELLING: "names as R spells them",
    Note.ATTRIBUTES: "attributes not compared",
    Note.KEY_ORDER: "keys in another order",
    Note.RENAMED_COLUMN: "a column under another name",
    Note.WIDER: "the port has more",
    Note.OFF_DIAGONAL: "from a 2 x 2 matrix",
    Note.EMPTY_CELLS: "the port leaves out R's empty cells",
    Note.SET: "a set, in any order",
    Note.ORDERED_LEVELS: "the port's levels are ordered",
    Note.PART_OF_SUMMARY: "only the figures that describe() gives too",
}

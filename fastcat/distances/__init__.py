"""From contingency tables to a table of distances between each column's levels."""

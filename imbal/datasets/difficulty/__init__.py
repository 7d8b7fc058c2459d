"""How hard a data set is to learn. It is measured on all rows, test rows too, so nothing that is fitted may read it."""

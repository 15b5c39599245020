"""What a cell shows: sentences, tables, figures and live controls."""

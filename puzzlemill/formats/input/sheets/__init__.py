"""What CSV, xlsx and Parquet share: rows of cells under a header."""

-- How a table's cells are written.
CREATE MACRO share(n, total) AS if(total > 0, format('{:,} ({:.1f}%)', n, 100 * n / total), '0');
CREATE MACRO spread(quantiles) AS format('{:.1f} ({:.1f} to {:.1f})', quantiles[2], quantiles[1], quantiles[3]);

-- How a table's cells are written.
CREATE MACRO share(n, total) AS if(total > 0, format('{:,} ({:.1f}%)', n, 100 * n / total), '0');

-- An aggregate: the median and two centiles around it. Those of a few values would be the patients' own.
CREATE MACRO spread(x, low, high) AS if(
    count(x) < 10, 'too few',
    format('{:.1f} ({:.1f} to {:.1f})', quantile_cont(x, 0.5), quantile_cont(x, low), quantile_cont(x, high))
);

-- SPDX-License-Identifier: GPL-2.0
CREATE TABLE sale(id INTEGER PRIMARY KEY, shop TEXT, price INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
	INSERT INTO sale SELECT i, 'shop ' || (i % 7), i * i % 101 FROM n;
SELECT shop, count(*), sum(price) FROM sale GROUP BY shop ORDER BY 3 DESC;

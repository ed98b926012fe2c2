ALTER TABLE orders DROP COLUMN IF EXISTS currency;
ALTER TABLE orders ADD COLUMN currency char(3);

select id as order_id, customer_id, ordered_on, cast(cents / 100.0 as decimal(12, 2)) as total
from {{ source('raw', 'orders') }}

{{ config(schema='finance', alias='revenue') }}

select ordered_on, cast(sum(total) as decimal(12, 2)) as revenue
from {{ ref('orders') }}
group by ordered_on

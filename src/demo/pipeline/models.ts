// The demo's dbt models: Athena's SQL on the old side and Databricks' on the new.
import type { Both } from '../../model/sides.ts';

export type Model = {
  readonly name: string;
  readonly story: string;
  readonly key: readonly string[];
  readonly dateColumn?: string;
  readonly tier: number;
  /** A side that has no SQL does not have the table. */
  readonly sql: Partial<Both<string>> & { readonly new: string };
};

const unchanged = (sql: string) => ({ old: sql, new: sql });

const feedbackWindow = (start: string) => `-- A review is credited with what its author ordered in the week before it.
with reviews as (
    select feedback_id, user_id, score, submitted_at
    from {{ source('shop', 'feedback') }}
    where score is not null
),

members as (
    select user_id, country, credit_limit
    from {{ source('shop', 'members') }}
),

member_reviews as (
    select r.feedback_id, r.user_id, m.country, r.score, r.submitted_at
    from members as m
    join reviews as r on r.user_id = m.user_id
),

windows as (
    select
        feedback_id,
        user_id,
        country,
        score,
        ${start} as window_start,
        submitted_at as window_end
    from member_reviews
),

final as (
    select *, score >= 4 as is_praise
    from windows
)

select * from final`;

/** Parents come first. */
export const MODELS: readonly Model[] = [
  {
    name: 'int_daily_aggregate',
    story: 'New side only.',
    key: ['user_id', 'order_date'],
    tier: 3,
    sql: {
      new: `select user_id, order_date, sum(amount) as amount
from {{ source('shop', 'order_lines') }}
group by user_id, order_date`,
    },
  },
  {
    name: 'int_rolling_365d',
    story: 'New side only.',
    key: ['user_id', 'order_date'],
    tier: 3,
    sql: {
      new: `select
    user_id,
    order_date,
    sum(amount) over (
        partition by user_id
        order by order_date
        range between interval '364' day preceding and current row
    ) as amount_365d
from {{ ref('int_daily_aggregate') }}`,
    },
  },
  {
    name: 'fact_order_impact',
    story: 'Rewritten and still right: a 365-day window over order lines became one over daily sums.',
    key: ['order_line_id'],
    dateColumn: 'order_date',
    tier: 1,
    sql: {
      old: `select
    order_line_id,
    user_id,
    order_date,
    amount,
    sum(amount) over (
        partition by user_id
        order by order_date
        range between interval '364' day preceding and current row
    ) as amount_365d
from {{ source('shop', 'order_lines') }}`,
      new: `select l.order_line_id, l.user_id, l.order_date, l.amount, r.amount_365d
from {{ source('shop', 'order_lines') }} as l
join {{ ref('int_rolling_365d') }} as r on r.user_id = l.user_id and r.order_date = l.order_date`,
    },
  },
  {
    name: 'int_feedback_window',
    story: 'One ported line cuts a timestamp to midnight, and five tables downstream drift.',
    key: ['feedback_id'],
    dateColumn: 'window_end',
    tier: 3,
    sql: { old: feedbackWindow("date_add('day', -7, submitted_at)"), new: feedbackWindow('date_sub(submitted_at, 7)') },
  },
  {
    name: 'fact_feedback_orders',
    story: 'Drifts because of a model upstream.',
    key: ['feedback_id'],
    dateColumn: 'submitted_at',
    tier: 2,
    sql: unchanged(`select
    w.feedback_id,
    w.user_id,
    w.score,
    w.window_end as submitted_at,
    count(o.order_line_id) as order_lines,
    coalesce(sum(o.amount), 0) as revenue
from {{ ref('int_feedback_window') }} as w
left join {{ source('shop', 'order_lines') }} as o
    on o.user_id = w.user_id and o.ordered_at >= w.window_start and o.ordered_at < w.window_end
group by w.feedback_id, w.user_id, w.score, w.window_end`),
  },
  {
    name: 'fact_user_month',
    story: 'Revenue is about 7% up. `driftscope trace fact_user_month` finds the line of SQL.',
    key: ['user_id', 'month'],
    dateColumn: 'month',
    tier: 1,
    sql: unchanged(`select
    user_id,
    cast(date_trunc('month', submitted_at) as date) as month,
    count(*) as reviews,
    sum(revenue) as reviewed_revenue
from {{ ref('fact_feedback_orders') }}
group by 1, 2`),
  },
  {
    name: 'fact_feedback_day',
    story: 'Drifts because of a model upstream.',
    key: ['feedback_date'],
    dateColumn: 'feedback_date',
    tier: 3,
    sql: unchanged(`select cast(submitted_at as date) as feedback_date, count(*) as reviews, sum(revenue) as revenue
from {{ ref('fact_feedback_orders') }}
group by 1`),
  },
  {
    name: 'fact_score_revenue',
    story: 'Drifts because of a model upstream.',
    key: ['score'],
    tier: 3,
    sql: unchanged(`select score, count(*) as reviews, sum(revenue) as revenue
from {{ ref('fact_feedback_orders') }}
group by score`),
  },
  {
    name: 'dim_user_value',
    story: 'Drifts because of a model upstream.',
    key: ['user_id'],
    tier: 3,
    sql: unchanged(`select user_id, min(month) as first_month, sum(reviewed_revenue) as reviewed_revenue
from {{ ref('fact_user_month') }}
group by user_id`),
  },
];

const REFERENCE = /\{\{ (?:ref\(|source\('\w+', )'(\w+)'\) \}\}/g;

export function tablesReadBy(sql: string): string[] {
  return [...new Set([...sql.matchAll(REFERENCE)].map(([, table]) => table as string))];
}

/** The model as dbt would compile it. */
export function compiled(sql: string, relation: (table: string) => string = (table) => table): string {
  return sql.replace(REFERENCE, (_, table: string) => relation(table));
}

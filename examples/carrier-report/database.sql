-- Invented people, carriers and figures. Who may see which row is decided here and nowhere else.

create table employees (
  id text primary key,
  reports_to text references employees
);

create table carrier_kpis (
  carrier_name text primary key,
  trade_lane text not null,
  manager_id text not null references employees,
  containers integer not null,
  on_time_percent numeric(4, 1) not null,
  transit_days numeric(3, 1) not null,
  cost_change_percent numeric(3, 1) not null
);

create table report_templates (
  name text primary key,
  html text not null
);

insert into employees values
  ('E1001', null), ('E1002', 'E1001'), ('E1003', 'E1001'), ('E1004', 'E1001'), ('E2001', null);

insert into carrier_kpis values
  ('Aster Quay Lines',     'Transpacific', 'E1001', 18420, 94.2, 14.5, -2.1),
  ('Borealis Tern',        'Europe',       'E1002', 12760, 88.7, 31.0,  4.6),
  ('Cobalt Heron Marine',  'Intra-Asia',   'E1002',  9310, 96.1,  5.5, -0.8),
  ('Driftwood Meridian',   'Transpacific', 'E1003', 15080, 79.4, 17.5,  7.3),
  ('Ember Strait',         'Middle East',  'E1003',  6240, 91.8, 19.0,  1.2),
  ('Fathom & Finch',       'Europe',       'E1004', 11150, 85.3, 33.5,  3.4),
  ('Garam Nuri Shipping',  'Intra-Asia',   'E1004',  7890, 97.5,  4.0, -3.7),
  ('Halcyon Reef',         'Oceania',      'E1004',  4370, 90.6, 16.0,  0.5),
  ('Indigo Shoal',         'Europe',       'E2001', 13990, 83.9, 32.0,  5.1),
  ('Juniper Tide',         'Transpacific', 'E2001',  8620, 92.4, 15.0, -1.4),
  ('Kestrel Sound',        'Oceania',      'E2001',  3180, 87.0, 18.5,  2.8);

-- The facade sets this for each transaction, from the bearer token.
create function signed_in_user() returns text
language sql stable
return nullif(current_setting('app.user_id', true), '');

-- A manager sees their own carriers, and a team lead those of the team too.
alter table carrier_kpis enable row level security;
create policy own_and_team on carrier_kpis for select using (
  manager_id in (select id from employees where signed_in_user() in (id, reports_to))
);

-- It runs with the rights of its caller, so the policy applies. The question can only narrow the
-- rows, to the trade lanes that it names.
create function query_carrier_kpis(p_question text) returns setof carrier_kpis
language sql stable
begin atomic
  with named as (
    select lane
    from unnest(array['Transpacific', 'Europe', 'Intra-Asia', 'Middle East', 'Oceania']) as lane
    where strpos(lower(p_question), lower(lane)) > 0
  )
  select * from carrier_kpis
  where trade_lane in (select lane from named) or not exists (select from named)
  order by containers desc;
end;

-- It runs as a role that can read the templates and nothing else.
create function render_report(p_report_json text) returns table (rendered_html text)
language plpgsql stable security definer set search_path = public, pg_temp
as $$
declare
  payload jsonb := p_report_json::jsonb;
begin
  if jsonb_typeof(payload -> 'report') is distinct from 'object'
    or jsonb_typeof(payload -> 'rows') is distinct from 'array'
    or payload - 'report' - 'rows' <> '{}' then
    raise exception 'The payload must have an object "report", a list "rows" and nothing else.';
  end if;
  -- Whoever the payload names, the page names the user who is signed in.
  payload := jsonb_set(payload, '{report,requestedBy}', to_jsonb(signed_in_user()));
  -- Without a "<", no value can end the script or open a comment.
  return query
    select replace(html, '__REPORT_DATA__', replace(payload::text, '<', '\u003c'))
    from report_templates where name = 'default';
end;
$$;

create role renderer;
grant select on report_templates to renderer;
alter function render_report owner to renderer;

create role facade login;
grant select on employees, carrier_kpis to facade;

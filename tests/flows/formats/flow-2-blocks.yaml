version: 2
name: Enter orders
on_error: skip
steps:
  - before the rows:
      - click Sign in
      - read Batch into {batch}
  - if {name} is "Old", skip this row
  - type "{name}" into Name
  # Large ones need a second look.
  - if {total} is more than 1000:
      - click Approve
  - otherwise if {total} is more than 100:
      - click Check
  - otherwise:
      - click File
  - repeat {lines} times:
      - click Add, then type "{batch}"
      - do: repeat 2 times
        disabled: true
        steps:
          - press tab
  - click Save
  - after a failed row:
      - press esc
  - after the rows:
      - click Sign out

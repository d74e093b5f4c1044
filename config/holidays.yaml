# China's days off, and the weekend days worked in exchange (调休), from the State Council's yearly notices.
# To add a year, write it like these in a holidays.yaml in your home (~/.larkcrew), which an upgrade leaves alone.
2025:
  off: [01-01, 01-28..02-04, 04-04..04-06, 05-01..05-05, 05-31..06-02, 10-01..10-08]
  worked: [01-26, 02-08, 04-27, 09-28, 10-11]
2026:
  off: [01-01..01-03, 02-15..02-23, 04-04..04-06, 05-01..05-05, 06-19..06-21, 09-25..09-27, 10-01..10-07]
  worked: [01-04, 02-14, 02-28, 05-09, 09-20, 10-10]
2027: # 国办发明电〔2026〕10号, as two public transcriptions give it
  off: [01-01..01-03, 02-05..02-13, 04-03..04-05, 05-01..05-05, 06-09, 09-15, 10-01..10-07]
  worked: [01-31, 02-14, 05-08, 09-26, 10-09]

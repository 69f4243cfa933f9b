# The time stamp, the fraction and the two dates each pass the Luhn check.
input: Read the list.
model:
  - say: &unchanged |
      4111 1111 1111 1112, 1798761600004, 0.4012888888881881, 2026-01-31 2026-02-10
      @kim, a@b, 901301-1234567, 900101-9234567, 192.168.100.200, 1,234,567원, A-1001
expect:
  final_output: *unchanged

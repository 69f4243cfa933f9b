# Two cards in a row become one mark here, because a stretch across both passes the Luhn check too.
input: Read the list.
model:
  - say: |
      메일kim.lee+a@mail.example.co.kr로, <A_B@EXAMPLE.COM>. 🎉x@y.io🎉
      전화010-1234-5678로 01012345678 010.123.4567 (02) 123-4567 031-1234-5678
      +82 10-1234-5678, +1 (415) 555-0132, (415) 555-0132, 415-555-0132
      카드4111-1111-1111-1111로 4111 1111 1111 1111, 5555555555554444, 3782 822463 10005
      2026 4111 1111 1111 1111 12/28, 1.4111 1111 1111 1111, 6205 5000 0000 0000 004
      4111 1111 1111 1111 5555 5555 5555 4444
      주민번호900101-1234567입니다 9001012234567 201231 - 4234567
      010-1234-5678 010-9876-5432 010-2222-3333
expect:
  final_output: |
    메일[email]로, <[email]>. 🎉[email]🎉
    전화[phone]로 [phone] [phone] [phone] [phone]
    [phone], [phone], [phone], [phone]
    카드[card]로 [card], [card], [card]
    2026 [card] 12/28, 1.[card], [card]
    [card]
    주민번호[kr_rrn]입니다 [kr_rrn] [kr_rrn]
    [phone] [phone] [phone]

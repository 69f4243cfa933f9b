input: Text them.
env: {SMS_PASSWORD: pin, TRACE: null}
model:
  - call: {send_text: {to: ["+1 2", "3"], text: "a&b=한"}}
  - say: It was refused.
tools:
  send_text: {status: 401, text: Who is ZGVzazpwaW4=?}
expect:
  stop_reason: completed
  tools_used: [{name: send_text, status: error}]
  requests:
    2.tool.send_text.1:
      attempts: 1
      headers:
        authorization: Basic ZGVzazpwaW4=
        content-type: application/x-www-form-urlencoded
      body: to=%2B1%202&to=3&text=a%26b%3D%ED%95%9C&region=eu%20west
    3.model.2: {contains: "Who is [secret]?"}

input: 대시보드
rewrite: [{status: 400}]
expect: {stop_reason: model_error}

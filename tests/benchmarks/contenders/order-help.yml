app:
  name: Order help
  mode: workflow
  description: Sorts a question, looks the order up, and words an answer.
kind: app
version: 0.4.0
workflow:
  conversation_variables: []
  environment_variables: []
  graph:
    edges:
    - {source: start, sourceHandle: source, target: topic}
    - {source: topic, sourceHandle: '1', target: lookup}
    - {source: topic, sourceHandle: '2', target: decline}
    - {source: lookup, sourceHandle: source, target: found}
    - {source: found, sourceHandle: 'true', target: reply}
    - {source: found, sourceHandle: 'false', target: decline}
    - {source: reply, sourceHandle: source, target: either}
    - {source: decline, sourceHandle: source, target: either}
    - {source: either, sourceHandle: source, target: end}
    nodes:
    - id: start
      data:
        type: start
        title: Start
        variables:
        - {variable: question, label: question, type: text-input, required: true}
        - {variable: order, label: order, type: text-input, required: true}
    - id: topic
      data:
        type: question-classifier
        title: Topic
        model: &model
          provider: langgenius/openai/openai
          name: gpt-4o-mini
          mode: chat
          completion_params: {temperature: 0.7}
        query_variable_selector: [start, question]
        classes:
        - {id: '1', name: Orders}
        - {id: '2', name: Anything else}
        vision: {enabled: false}
    - id: lookup
      data:
        type: http-request
        title: Lookup
        method: get
        url: https://shop.example.com/orders/{{#start.order#}}
        params: ''
        headers: ''
        authorization: {type: no-auth, config: null}
        body: {type: none, data: []}
    - id: found
      data:
        type: if-else
        title: Found
        cases:
        - case_id: 'true'
          logical_operator: and
          conditions:
          - {variable_selector: [lookup, status_code], comparison_operator: '=', value: '200'}
    - id: reply
      data:
        type: llm
        title: Reply
        model: *model
        prompt_template:
        - {role: system, text: 'Answer from this order: {{#lookup.body#}}'}
        - {role: user, text: '{{#start.question#}}'}
        context: {enabled: false, variable_selector: []}
        vision: {enabled: false}
    - id: decline
      data:
        type: template-transform
        title: Decline
        template: I cannot help with {{ order }}.
        variables:
        - {variable: order, value_selector: [start, order]}
    - id: either
      data:
        type: variable-aggregator
        title: Either
        output_type: string
        variables: [[reply, text], [decline, output]]
    - id: end
      data:
        type: end
        title: End
        outputs:
        - {variable: answer, value_selector: [either, output]}

input: {case: clerk, text: net 30}
expect: {error: node_failed, tools_used: [{name: clerk, status: error}]}

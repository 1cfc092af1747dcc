# The platform's own registry of AI tools. The routes are known, and their bodies are assumed.

ai_tools:
  get:
    operationId: list_ai_tools
    tags: [AI tools]
    x-source: original
    summary: List the platform's AI tools
    description: Needs the copilot_ai module and a client session.
    parameters:
      - name: page_domain
        in: query
        description: Only the tools for this part of the admin area.
        schema: {type: string}
    responses:
      '200':
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties:
                data:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      description: {type: string}
                      tier: {type: integer, description: '1 reads, 2 advises, 3 acts.'}
                      confirmation_required: {type: boolean}
                      page_domain: {type: string}
                      input_schema: {type: object}
      4XX: {$ref: ../common.yaml#/responses/Error}

ai_tools_by_name_invoke:
  parameters:
    - {$ref: ../common.yaml#/parameters/ToolName}
  post:
    operationId: invoke_ai_tool
    tags: [AI tools]
    x-source: original
    summary: Run a platform AI tool
    description: A tool of tier 3 does nothing without a confirmation token issued for the same arguments.
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [arguments]
            properties: {arguments: {type: object}, confirmation_token: {type: string}}
    responses:
      '200':
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties:
                status: {type: string, enum: [ok, confirmation_required]}
                result: {type: object}
                reason: {type: string}
      4XX: {$ref: ../common.yaml#/responses/Error}

ai_tools_by_name_confirmations:
  parameters:
    - {$ref: ../common.yaml#/parameters/ToolName}
  post:
    operationId: create_ai_confirmation
    tags: [AI tools]
    x-source: original
    summary: Issue a one-time token for an AI tool of tier 3
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [arguments]
            properties: {arguments: {type: object}}
    responses:
      '201':
        description: Created
        content:
          application/json:
            schema:
              type: object
              properties:
                confirmation_token: {type: string}
                expire_at: {type: integer, description: Unix seconds.}
      4XX: {$ref: ../common.yaml#/responses/Error}

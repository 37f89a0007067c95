/**
 * The SDK validates JSON Schema only for elicitation, which this server never uses. The build points the SDK's imports
 * of Ajv here, since loading it would take a fifth of the server's start-up.
 */
import type { jsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/types.js"

const noValidator: jsonSchemaValidator = {
  getValidator: () => () => ({ valid: false, data: undefined, errorMessage: "this server asks for no input" }),
}

export default noValidator

// GPU instancing, for all render pipelines. The frame gives each instance its own matrices and properties as plain
// uniforms, so all that is left to do here is to pass its number on.
#ifndef UNITY_INSTANCING_INCLUDED
#define UNITY_INSTANCING_INCLUDED

#include "Tessera/Stereo.hlsl"

#ifdef INSTANCING_ON
#define UNITY_INSTANCING_ENABLED
#endif
#ifdef PROCEDURAL_INSTANCING_ON
#define UNITY_PROCEDURAL_INSTANCING_ENABLED
#endif

#if defined(INSTANCING_ON) || defined(PROCEDURAL_INSTANCING_ON)
#define UNITY_ANY_INSTANCING_ENABLED 1

static uint unity_InstanceID;
int unity_BaseInstanceID;

// The function that `#pragma instancing_options procedural:` names may set the object's matrices.
#ifdef PROCEDURAL_INSTANCING_ON
void UNITY_INSTANCING_PROCEDURAL_FUNC();
#endif
void UnitySetupInstanceID(uint instance) {
    unity_InstanceID = instance + unity_BaseInstanceID;
#ifdef PROCEDURAL_INSTANCING_ON
    UNITY_INSTANCING_PROCEDURAL_FUNC();
#endif
}

#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
#define UNITY_GET_INSTANCE_ID(input) input.instanceID
#define UNITY_SETUP_INSTANCE_ID(input) { UnitySetupInstanceID(input.instanceID); }
#define UNITY_TRANSFER_INSTANCE_ID(input, output) output.instanceID = input.instanceID
#else
#define UNITY_ANY_INSTANCING_ENABLED 0
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#endif

#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name

// The names of Unity 5.
#define UNITY_INSTANCE_ID UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_INSTANCING_CBUFFER_START(name)
#define UNITY_INSTANCING_CBUFFER_END

#endif

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

/// <summary>Stands in for Unity's player loop: Update, then animation, then LateUpdate, each in execution order.</summary>
sealed class UnityScene : IDisposable
{
    public Action Animate;
    readonly List<MonoBehaviour> behaviours = new List<MonoBehaviour>();
    Action update, lateUpdate;

    public UnityScene() => Debug.Errors.Clear();

    public void Dispose() => behaviours.ForEach(behaviour => behaviour.enabled = false);

    public T Add<T>(T behaviour) where T : MonoBehaviour
    {
        behaviour.transform = behaviour.transform ?? new Transform();
        behaviours.Add(behaviour);
        update = Broadcast("Update");
        lateUpdate = Broadcast("LateUpdate");
        behaviour.enabled = true;
        return behaviour;
    }

    public void Frame(float seconds)
    {
        Time.deltaTime = seconds;
        update?.Invoke();
        Animate?.Invoke();
        lateUpdate?.Invoke();
    }

    Action Broadcast(string message)
    {
        Action all = null;
        foreach (MonoBehaviour behaviour in behaviours.OrderBy(each => each.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0))
        {
            Action method = behaviour.Message(message);
            if (method != null) all += () => { if (behaviour.enabled) method(); };
        }
        return all;
    }
}

using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>Runs OnTrue or OnFalse, and then Finished.</summary>
    [Task(Title = "Branch")]
    [Input(Title = "Sync", Order = 0)]
    [Input(Title = "Condition", Type = ValueType.Bool, Order = 1)]
    [Output(Title = "OnTrue", Order = 0)]
    [Output(Title = "OnFalse", Order = 1)]
    [Output(Title = "Finished", Order = 2)]
    public class Branch : Task
    {
        void Sync(RuntimeTaskData data)
        {
            Ports.Fire(data, Ports.Truth(data.getValue("Condition")) ? "OnTrue" : "OnFalse");
            Ports.Fire(data, "Finished");
        }
    }
}
